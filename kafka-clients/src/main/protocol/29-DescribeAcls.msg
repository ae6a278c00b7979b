# Lists the ACLs that match a filter.
api DescribeAcls key=29 versions=0-3 flexible=2+

request
  resourceTypeFilter  int8
  resourceNameFilter  string?
  patternTypeFilter   int8 1+ default=3
  principalFilter     string?
  hostFilter          string?
  operation           int8
  permissionType      int8

response
  throttleTimeMs  int32
  errorCode       error
  errorMessage    string?
  resources       []Resource
    resourceType  int8
    resourceName  string
    patternType   int8 1+ default=3
    acls          []Acl
      principal       string
      host            string
      operation       int8
      permissionType  int8
