description: A checklist activity that updates inside named steps, for checking that one card changes in place.
example: "#plan Organise a product launch"
when:
  keywords: []
  routes: [agent]
steps:
  - step: planning
    steps:
      - activity: plan
        content:
          title: Product launch
          tasks:
            - { id: date, title: Choose a date, status: in_progress }
            - { id: announcement, title: Draft the announcement, status: pending }
            - { id: support, title: Brief the support team, status: pending }
  - step: working
    steps:
      - activity: plan
        patch:
          - { op: replace, path: /tasks/0/status, value: done }
          - { op: replace, path: /tasks/1/status, value: in_progress }
      - activity: plan
        patch:
          - { op: replace, path: /tasks/1/status, value: done }
          - { op: replace, path: /tasks/2/status, value: in_progress }
          - { op: add, path: /tasks/-, value: { id: review, title: Schedule a review, status: pending } }
      - activity: plan
        patch:
          - { op: replace, path: /tasks/2/status, value: done }
          - { op: replace, path: /tasks/3/status, value: in_progress }
      - activity: plan
        patch:
          - { op: replace, path: /tasks/3/status, value: done }
  - text: All four tasks are done. The launch is set for Tuesday, the announcement is drafted and support is briefed. Along the way I added a review for the week after.
