# Lists like this one are in users' repositories. Add to it, but never change what is here.
defaults:
  require: [page-script]
  header_env: {x-team: TEAM_KEY, x-vercel-protection-bypass: BYPASS}
sites:
  - &shop
    name: shop
    url: https://shop.example/
    origin: https://origin.shop.example/
    project: ./apps/shop
    header_env: {Authorization: SHOP_AUTH, X-Vercel-Protection-Bypass: SHOP_BYPASS}
    deep: true
  - {name: api, url: "https://api.example/", browser: false, require: [server-half]}
  - {name: old, url: "https://old.example/", status: paused}
  - <<: *shop
    name: café
    url: https://café.example/menu
    origin:
    deep: no
    require: []
    status: active
  - https://blog.example/posts?draft=1
