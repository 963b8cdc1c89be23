from shop.pricing import calc_total, shipping


def amount_due(cart):
    return calc_total(cart.items) + shipping(cart.items)
