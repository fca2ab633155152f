scan: [src]
parsers:
  description: [my-company, '...']
  parameter: [my-company, '...']
plugins:
  my-company:
    options: { skuPrefix: WH }
