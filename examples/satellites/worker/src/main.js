console.log("worker is up");
