# Sets or removes SCRAM credentials.
api AlterUserScramCredentials key=51 versions=0 flexible=0+

request
  deletions   []Deletion
    name       string
    mechanism  int8
  upsertions  []Upsertion
    name            string
    mechanism       int8
    iterations      int32
    salt            bytes
    saltedPassword  bytes

response
  throttleTimeMs  int32
  results         []User
    user          string
    errorCode     error
    errorMessage  string?
