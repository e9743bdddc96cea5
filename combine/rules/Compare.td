// Compare
