console.log("api is up");
