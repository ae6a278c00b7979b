# Deletes groups that have no members, with their offsets.
api DeleteGroups key=42 versions=0-2 flexible=2+

request
  groupsNames  []string

response
  throttleTimeMs  int32
  results         []Group
    groupId    string
    errorCode  error
