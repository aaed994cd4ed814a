// Stands in for the parts of the Actions toolkit that are never called.
