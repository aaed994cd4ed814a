// Stands in for the parts of libraries that are never called.
