description: Three tool calls with interleaved arguments between two messages, for checking that each card gets its own data.
example: "#parallel-tools Price a weekend in Porto"
when:
  keywords: [parallel tools]
  routes: [agent]
steps:
  - text: I will look up trains, hotels and things to do at the same time.
  - tools:
      - tool: search_trains
        args: { from: Lisbon, to: Porto, depart: Friday, return: Sunday }
        result: { fare: 64, currency: EUR, departs: "17:30" }
      - tool: search_hotels
        args: { city: Porto, nights: 2, guests: 1, maxPricePerNight: 120 }
        result: { area: Ribeira, pricePerNight: 95, currency: EUR }
      - tool: search_activities
        args: { city: Porto, day: Saturday, interests: [river, architecture] }
        result: { name: River cruise, price: 18, currency: EUR }
  - text: |-
      The weekend comes to **€272**:

      - Return train, leaving Friday at 17:30: €64
      - Two nights in Ribeira: €190
      - River cruise on Saturday: €18
