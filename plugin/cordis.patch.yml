- insert:
    - id: bowhead
      name: dsh-bowhead
