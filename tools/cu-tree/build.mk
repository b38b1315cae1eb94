# SHA-256, for the discriminators of old IDLs. cu-ci and the tests link this stage too.
LIBS += -lmd
