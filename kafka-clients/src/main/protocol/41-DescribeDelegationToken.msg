# Lists the tokens that the caller may see.
api DescribeDelegationToken key=41 versions=0-3 flexible=2+

request
  owners  []Owner?
    principalType  string
    principalName  string

response
  errorCode       error
  tokens          []Token
    principalType                string
    principalName                string
    tokenRequesterPrincipalType  string 3+
    tokenRequesterPrincipalName  string 3+
    issueTimestamp               int64
    expiryTimestamp              int64
    maxTimestamp                 int64
    tokenId                      string
    hmac                         bytes
    renewers                     []Renewer
      principalType  string
      principalName  string
  throttleTimeMs  int32
