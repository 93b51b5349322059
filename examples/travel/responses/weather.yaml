description: The forecast for any city.
example: Weather in Oslo
when: { keywords: ["weather in {city}"] }
steps:
  - tool: get_forecast
    args: { city: "{{match.city}}" }
    result: { celsius: 18, sky: cloudy }
  - text: It is {{reply.celsius}} °C and {{reply.sky}} in {{match.city}}.
