FREE_SHIPPING_FROM = 5000


def calc_total(items):
    return sum(item.cents * item.quantity for item in items)


def shipping(items):
    return 0 if calc_total(items) >= FREE_SHIPPING_FROM else 490
