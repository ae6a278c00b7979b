# Lists the groups that a broker coordinates.
api ListGroups key=16 versions=0-5 flexible=3+

request
  statesFilter  []string 4+
  typesFilter   []string 5+

response
  throttleTimeMs  int32 1+
  errorCode       error
  groups          []Group
    groupId       string
    protocolType  string
    groupState    string 4+
    groupType     string 5+
