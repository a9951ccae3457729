"""The web pages. They only read the published store.

app, guard         the Dash app and its plain routes; who may read it
address, request   a view as a URL; what a page is made from
site, jobs         finished pages, kept for each state of the store; slow work in the background
pages/             one module for each page, listed in `routes`
parts/             what pages are built of: the frame, tables, charts and words
"""
