# The grocery guide's three scenarios. Only the first is a member, and so pays member prices.
- email: scenario-a@example.com
  isMember: true
  stores:
    - { id: loc_valley_grocers_chicago_clark, usedAt: 0 }
  addresses:
    - id: addr_user_home_01
      name: Home
      preferred: true
      usedAt: 0
      address:
        street_address: 2200 N Clark St, Apt 4B
        address_locality: Chicago
        address_region: IL
        address_country: US
        postal_code: "60614"
    - id: addr_user_work_02
      name: Work
      usedAt: 0
      address:
        street_address: 100 S State St, Floor 12
        address_locality: Chicago
        address_region: IL
        address_country: US
        postal_code: "60603"
- email: scenario-b@example.com
  stores:
    - { id: loc_valley_grocers_chicago_clark, usedAt: 0 }
- email: scenario-c@example.com
