# Removes the ACLs that match filters.
api DeleteAcls key=31 versions=0-3 flexible=2+

request
  filters  []Filter
    resourceTypeFilter  int8
    resourceNameFilter  string?
    patternTypeFilter   int8 1+ default=3
    principalFilter     string?
    hostFilter          string?
    operation           int8
    permissionType      int8

response
  throttleTimeMs  int32
  filterResults   []Filter
    errorCode     error
    errorMessage  string?
    matchingAcls  []Acl
      errorCode       error
      errorMessage    string?
      resourceType    int8
      resourceName    string
      patternType     int8 1+ default=3
      principal       string
      host            string
      operation       int8
      permissionType  int8
