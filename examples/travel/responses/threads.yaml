threads:
  oslo: { name: Oslo in May, age: 3d, turns: [Weather in Oslo, Packing list] }
  rome: { name: A weekend in Rome, age: 2h, turns: [Book a trip, Rome, in May] }
