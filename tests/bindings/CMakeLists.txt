marrow_test(sender)
