def calc_total(shelves):
    return sum(shelf.units for shelf in shelves)


def is_sold_out(shelves):
    return calc_total(shelves) == 0
