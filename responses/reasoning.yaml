description: Reasoning, then the answer, for checking that the two are shown apart.
example: "#reasoning Is monthly or yearly billing cheaper?"
when:
  keywords: []
  routes: [agent]
steps:
  - reasoning: |-
      The monthly price is $12 and the yearly price is $120. Twelve monthly payments come to $144, so a full year is $24 cheaper when paid at once.

      That only holds for someone who stays. $120 buys ten months at the monthly price, so ten months is the break-even point. I should give both figures.
  - text: |-
      **Yearly billing is cheaper if you stay longer than ten months.** Over a full year it saves $24.

      If you may leave sooner, pay monthly.
