SESSION_CONFIGS = [
    {"name": page, "app_sequence": ["game"], "num_demo_participants": 5}
    for page in ("submit", "ranking")
]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 1, "participation_fee": 0}
LANGUAGE_CODE = "en"
REAL_WORLD_CURRENCY_CODE = "USD"
SECRET_KEY = "only for this benchmark"
