description: Calls a backend tool and answers from its result, for checking a tool card's running and finished states.
example: What is the weather in Lisbon?
when:
  keywords: [weather, "weather in {city}"]
  routes: [agent]
steps:
  - tool: get_weather
    args: { location: "{{match.city | Lisbon}}", unit: celsius }
    result:
      location: "{{match.city | Lisbon}}"
      temperature: 21
      unit: celsius
      conditions: sunny
      humidity: 58
      windKph: 14
  - text: In this mock forecast, {{reply.location}} is **{{reply.temperature}} °C** and {{reply.conditions}}, with a breeze of {{reply.windKph}} km/h and {{reply.humidity}}% humidity.
