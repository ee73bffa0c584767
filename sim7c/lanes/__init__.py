"""Routes, played by many games at once in SIMD lanes."""
