# Shows the settings of topics and brokers.
api DescribeConfigs key=32 versions=0-4 flexible=4+

request
  resources             []Resource
    resourceType       int8
    resourceName       string
    configurationKeys  []string?
  includeSynonyms       bool 1+
  includeDocumentation  bool 3+

response
  throttleTimeMs  int32
  results         []Resource
    errorCode     error
    errorMessage  string?
    resourceType  int8
    resourceName  string
    configs       []Config
      name           string
      value          string?
      readOnly       bool
      isDefault      bool 0
      configSource   int8 1+ default=-1
      isSensitive    bool
      synonyms       []Synonym 1+
        name    string
        value   string?
        source  int8
      configType     int8 3+
      documentation  string? 3+
