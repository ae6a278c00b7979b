# Carries one step of a SASL exchange.
api SaslAuthenticate key=36 versions=0-2 flexible=2+

request
  authBytes  bytes

response
  errorCode          error
  errorMessage       string?
  authBytes          bytes
  sessionLifetimeMs  int64 1+
