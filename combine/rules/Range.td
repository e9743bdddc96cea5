// Range
