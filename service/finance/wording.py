"""The sentence for each cause. The console has each of these in Vietnamese."""

WORDING = {
    # Why a file cannot be read.
    "empty_file": "The file has no rows to read. Export it again.",
    "not_a_table": "The file is not CSV, xlsx or xls, or it is damaged or has a password. "
    "Open it, and save it as xlsx.",
    "web_page": "The file is a web page or XML, whatever its name says. Open it in a "
    "spreadsheet, and save it as xlsx.",
    "wrong_encoding": "The file is not %(encoding)s text. Save it as CSV UTF-8, or give "
    "--encoding, such as cp1258.",
    "too_many_rows": "The file has more than %(limit)s rows. Split it.",
    "too_large": "The file is too large once it is opened. Delete what lies outside the table, "
    "or split it.",
    "no_sheet": "There is no sheet “%(value)s”. Give --sheet with one of these: %(sheets)s.",
    "several_sheets": "Several sheets hold a table: %(sheets)s. Choose one with --sheet.",
    "no_heading": "No row of headings was found. Add one, or name the columns with %(options)s.",
    "no_column": "No column has the heading “%(value)s”. Correct %(option)s.",
    "twin_columns": "Two columns could be the same one: %(first)s and %(second)s. "
    "Choose one with %(option)s.",
    "second_table": "Another table starts here, with other columns. Put it in a file of its own.",
    "file_currency": "The file says that it is in %(value)s, not %(currency)s. Give --currency.",
    "several_units": "The file names more than one unit: %(value)s. Choose one with --unit.",
    "unclear_unit": "“%(value)s” may say what the amounts count. Give --unit, which is ones if "
    "they are written in full.",
    "xls_id_format": "A format may show these ids with zeros or letters that xls does not give "
    "up. Save the file as xlsx.",
    "no_days": "The file has no dates. Give --from and --to, or --date-column.",
    "no_payments": "No row of the file moved money. Check the file, or give --from and --to.",
    # Why a row cannot be read.
    "bad_quotes": "A quotation mark is not closed, or a cell is too long. Correct the row.",
    "extra_cells": "The row has more cells than there are headings. Put quotation marks around "
    "any cell that contains the separator.",
    "row_above_heading": "This row has an amount, and is above the headings. Move it below them, "
    "or delete it.",
    "unclear_numbering": "This row may only number the columns. If so, delete it. If not, move it "
    "below the next row.",
    "uncalculated": "This formula was never calculated. Open the file in a spreadsheet, "
    "recalculate it, and save it.",
    "not_an_amount": "“%(value)s” is not an amount in %(currency)s. Correct the cell, or give "
    "--currency.",
    "unclear_amount": "In “%(value)s”, the mark could stand for thousands or for decimals. "
    "Give --decimal-mark point or --decimal-mark comma.",
    "unclear_in_unit": "The amounts count “%(unit)s”, so the mark in “%(value)s” could stand for "
    "thousands or for decimals. Give --decimal-mark point or --decimal-mark comma.",
    "other_mark": "“%(value)s” is not written like the other amounts. Correct the cell, or give "
    "--decimal-mark.",
    "too_precise": "“%(value)s” has more decimals than %(currency)s has. Correct the cell, or "
    "give --currency or --decimal-mark.",
    "amount_too_large": "“%(value)s” is more than the ledger can hold. Correct the cell.",
    "amount_missing": "The amount is empty. Write it, even if it is 0.",
    "unread_amount": "“%(value)s” is the row's only amount, and its column is not read. Give "
    "%(option)s for money out, or %(option_in)s for money in. If no money moved, delete the row.",
    "stray_amount": "“%(value)s” may be a payment, but it is not in a column of amounts. If it "
    "is one, move it there. If no money moved, delete the row.",
    "not_a_date": "“%(value)s” is not a date. Correct the cell, or give --date-order or "
    "--date-column.",
    "unclear_date": "In “%(value)s”, the day or the month could come first. "
    "Give --date-order day-first or --date-order month-first.",
    "no_year": "“%(value)s” has no year. Give --from.",
    "unknown_zone": "It is not clear which time zone “%(value)s” is. Give --zone, such as "
    "America/Los_Angeles.",
    "unknown_status": "It is not known whether the status “%(value)s” means that money moved. "
    "Give it as --paid-status or as --unpaid-status.",
    "not_a_currency": "“%(value)s” is not a currency. Correct the cell, or give --currency-column.",
    "not_a_direction": "It is not known which way “%(value)s” goes. Give it as --credit-word for "
    "money in, or as --debit-word for money out.",
    "no_direction": "Nothing in the file shows which way this money went. Give %(option_in)s if "
    "all of it came in, or %(option)s if all went out. If it went both ways, put a minus sign "
    "before each amount that went out.",
    "no_first_direction": "No balance comes before this row to show which way its money went. "
    "Give --opening-balance.",
    "balance_differs": "The balance is %(value)s, but the rows lead to %(sum)s. A row is missing "
    "or wrong here. Correct it, or export the whole statement again.",
    "may_be_balance": "%(value)s may be a balance, and the rows do not lead to it. If it is "
    "one, label it “Opening balance” or “Closing balance”, and check that no row is missing. "
    "If not, delete it.",
    "may_be_balances": "This column seems to be a running balance, and the rows do not lead to "
    "“%(value)s”. If it is one, give %(option)s. If not, give %(option_not)s.",
    "sum_differs": "This total is %(value)s, but the rows add up to %(sum)s. A row is missing or "
    "wrong. Correct it, or export the whole file again.",
    "total_of_one_side": "This total is %(value)s, but the rows add up to %(sum)s. If it counts"
    " only one way, label it “Total in” or “Total out”. If not, a row is missing or wrong.",
    "damaged_id": "A spreadsheet has turned this id into “%(value)s”. Export the column as text.",
    "player_missing": "The row has a balance and no player. Write the player's id.",
    "bad_player": "“%(value)s” is not an id. An id has 1 to 64 visible characters, and no “/”.",
    "bad_name": "The name is too long, or is not plain text. Correct the cell.",
    # Why a list cannot be paid.
    "list_too_long": "The list has over 1,000 payments, which is the most in one batch. Split it.",
    "negative_payment": "The amount is below zero, and a list only pays. Correct the cell.",
    "no_account": "%(player)s has no account. Check the id, or open an account first.",
    # Why balances cannot be opened.
    "player_twice": "%(player)s is in row %(first)s too. Keep one of the two rows.",
    "lookalike": "%(player)s differs only in letter case from %(other)s, in row %(first)s. Correct "
    "one of them. If they are two players, give --allow-lookalikes.",
    "known_lookalike": "%(player)s differs only in letter case from %(other)s, who is in the "
    "ledger. Correct it. If they are two players, give --allow-lookalikes.",
    "split_amount": "The amount seems to go on in the next cell, “%(value)s”. Put quotation marks "
    "around it.",
    "second_amount": "This column seems to hold some of the amounts, or to mark debts. Put all the "
    "amounts in one column, with a minus sign for a debt. If it does neither, give %(option)s.",
    "heading_or_player": "This row could be the headings, or a player whose amount is mistyped."
    " Correct the amount. If it is the headings, write “ID” over the players' ids.",
    "total_or_player": "This row could be a total or a player. If it is a total, label it “Total”. "
    "If it is a player, give --total.",
    "has_history": "%(player)s already has money or history in %(currency)s. Remove the row, and "
    "adjust the wallet instead.",
    "account_closed": "The account of %(player)s is closed. Open it again, or remove the row.",
    "wrong_currency": "The row is in %(value)s, not %(currency)s. Make one file for each "
    "currency, and give --currency.",
    "totals_row_differs": "This looks like a total, but the rows above add up to %(sum)s. "
    "Check that none is missing. If it is a player, give --total.",
    "total_differs": "The balances add up to %(sum)s, and --total is %(total)s. "
    "Check that no row is missing.",
    "refused_later": "The ledger refused the balance of %(player)s after the check. Send the file "
    "again, to open it or to see why.",
    "sum_too_large": "The balances together are more than the ledger can hold. Check them.",
    # Why a row is passed over.
    "above_heading": "It is above the headings.",
    "summary": "It is a total or a balance.",
    "no_amount": "It has no amount.",
    "not_paid": "Its status is “%(value)s”. If that means paid, give --paid-status.",
    "other_currency": "It is in %(value)s: %(amount)s.",
    "provider_fee": "It is the provider's fee or tax.",
    "refunded": "It was refunded in full.",
    "other_day": "It is outside the days asked for.",
    # What may explain a break.
    "may_be_fee": "It may be a fee, but it names no larger payment. If it is one, explain it.",
    "may_be_total": "It equals the sum of the rows above, but has no label. If it is a total, "
    "explain it.",
    "still_pending": "The withdrawal %(transfer)s is still pending. If it was paid, confirm it.",
    "equal_references": "The references %(references)s are the same without their punctuation. "
    "Match them by hand.",
    "same_amount": "Entry %(entry)s has the same amount.",
    "same_amount_in_row": "Row %(row)s has the same amount.",
    "other_direction": "The money goes the other way.",
    "partly_refunded": "Part or all of it was refunded.",
    "repeats_row": "Row %(row)s has the same reference.",
    "repeats_entry": "Entry %(entry)s has the same reference.",
    "matched_before": "An earlier statement had this transfer on %(day)s.",
    "match_ended": "It was matched by hand, but the other side has been reversed, has another "
    "match, or is not in this run.",
    "was_reversed": "Entry %(entry)s has this reference, but it was reversed.",
    # What is said of a whole run.
    "new_provider": "No payment in the ledger has the provider “%(value)s”. Check its spelling.",
    "near_provider": "The nearest that it has is “%(provider)s”.",
    "taken_as_in": "Rows read as money in, though the file shows no direction: %(count)s.",
    "taken_as_out": "Rows read as money out, though the file shows no direction: %(count)s.",
}


def wording_of(cause: str, values: dict[str, str]) -> str:
    """A row that the ledger refused later is described as the check would have described it."""
    return WORDING.get(values.get("code", ""), WORDING[cause])
