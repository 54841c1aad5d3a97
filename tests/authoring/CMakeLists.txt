marrow_test(stock_images)
marrow_test(unwrap)
