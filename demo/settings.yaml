name: Valley Grocers
color: "#1f6b45"
country: US
time_zone: America/Chicago
tax:
  rates:
    - { class: general, name: Sales tax, percent: 10.25 }
    - { class: alcohol, name: Sales tax, percent: 10.25 }
offers:
  - { title: "Salsa, 2 for $6", items: [prod_salsa], buy: 2, for: 6 }
  - { title: "Yogurt, buy 3 and get 1 free", items: [prod_lowfat_yogurt], buy: 3, get: 1 }
discount_codes:
  - { code: WELCOME10, title: 10% off your order, percent_off: 10 }
  - { code: SAVE5, title: $5 off $40, amount_off: 5, minimum: 40 }
policies:
  - type: terms_of_service
    title: Terms
    text: Valley Grocers is a demonstration. Nothing is sold, charged or delivered.
  - type: privacy_policy
    title: Privacy
    text: What you enter stays in this demonstration's own database. Use made-up details.
  - type: refund_policy
    title: Refunds
    text: Tell us within seven days if anything was missing, damaged or not fresh, and we refund it.
  - type: shipping_policy
    title: Delivery and pickup
    text: We deliver on Chicago's North Side and downtown. Pickup is free at both stores.
agents:
  # The agents of the two integration guides. Each gets a local copy of a profile, so their requests work offline.
  platforms:
    - profile: https://platform.example/profiles/grocery-agent.json
    - profile: https://ucpplayground.com/.well-known/ucp-agent
