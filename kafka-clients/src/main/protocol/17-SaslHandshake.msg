# Chooses the SASL mechanism. Bare tokens follow version 0, and SaslAuthenticate follows version 1.
api SaslHandshake key=17 versions=0-1

request
  mechanism  string

response
  errorCode   error
  mechanisms  []string
