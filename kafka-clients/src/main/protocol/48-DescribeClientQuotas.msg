# Shows the quotas of users, client ids and addresses.
api DescribeClientQuotas key=48 versions=0-1 flexible=1+

request
  components  []Component
    entityType  string
    matchType   int8
    match       string?
  strict      bool

response
  throttleTimeMs  int32
  errorCode       error
  errorMessage    string?
  entries         []Entry?
    entity  []Entity
      entityType  string
      entityName  string?
    values  []Value
      key    string
      value  float64
