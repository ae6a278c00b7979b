# Sets or removes quotas.
api AlterClientQuotas key=49 versions=0-1 flexible=1+

request
  entries       []Entry
    entity  []Entity
      entityType  string
      entityName  string?
    ops     []Operation
      key     string
      value   float64
      remove  bool
  validateOnly  bool

response
  throttleTimeMs  int32
  entries         []Entry
    errorCode     error
    errorMessage  string?
    entity        []Entity
      entityType  string
      entityName  string?
