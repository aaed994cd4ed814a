lint:
  strict: true
  checks: [secrets, large-files, line-endings]
