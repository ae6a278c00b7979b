# Shows which SCRAM credentials users have, without their secrets.
api DescribeUserScramCredentials key=50 versions=0 flexible=0+

request
  users  []User?
    name  string

response
  throttleTimeMs  int32
  errorCode       error
  errorMessage    string?
  results         []User
    user             string
    errorCode        error
    errorMessage     string?
    credentialInfos  []Credential
      mechanism   int8
      iterations  int32
