"""Base58, as addresses, signatures and instruction data are written."""
DIGITS = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"


def base58(data):
    number, text = int.from_bytes(data, "big"), ""
    while number:
        number, digit = divmod(number, 58)
        text = DIGITS[digit] + text
    return "1" * (len(data) - len(data.lstrip(b"\0"))) + text


def address_bytes(address):
    number = 0
    for digit in address:
        number = number * 58 + DIGITS.index(digit)
    return number.to_bytes(32, "big")
