when: { keywords: [parcel 12 is late, 4711] }
steps: [{ text: The longer match has the lower priority. }]
