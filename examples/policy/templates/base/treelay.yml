name: base
abstract: true
enforce: [SECURITY.md]
variables:
  timeout:
    type: number
    default: 15
