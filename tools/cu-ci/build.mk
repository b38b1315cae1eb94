include tools/cu-ci/release.mk
