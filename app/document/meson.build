subdir('csv')
subdir('json')
