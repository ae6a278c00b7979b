# Extends a token's life, up to its maximum.
api RenewDelegationToken key=39 versions=0-2 flexible=2+

request
  hmac           bytes
  renewPeriodMs  int64

response
  errorCode          error
  expiryTimestampMs  int64
  throttleTimeMs     int32
