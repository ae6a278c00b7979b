# Shortens or ends a token's life.
api ExpireDelegationToken key=40 versions=0-2 flexible=2+

request
  hmac                bytes
  expiryTimePeriodMs  int64

response
  errorCode          error
  expiryTimestampMs  int64
  throttleTimeMs     int32
