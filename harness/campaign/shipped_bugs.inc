R"toml(
)toml"
