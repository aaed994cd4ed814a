console.log("web is up");
