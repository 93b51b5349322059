description: The same question, from a browser that is set to French.
example: Weather in Paris
when:
  keywords: ["weather in {city}"]
  if: { headers.accept-language: { $matches: ^fr } }
steps:
  - text: Il fait 18 °C à {{match.city}}, sous les nuages.
