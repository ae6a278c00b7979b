# Issues a token with which a job can log in as its owner.
api CreateDelegationToken key=38 versions=0-3 flexible=2+

request
  ownerPrincipalType  string? 3+
  ownerPrincipalName  string? 3+
  renewers            []Renewer
    principalType  string
    principalName  string
  maxLifetimeMs       int64

response
  errorCode                    error
  principalType                string
  principalName                string
  tokenRequesterPrincipalType  string 3+
  tokenRequesterPrincipalName  string 3+
  issueTimestampMs             int64
  expiryTimestampMs            int64
  maxTimestampMs               int64
  tokenId                      string
  hmac                         bytes
  throttleTimeMs               int32
