# `make formula` fills in the address of the source and its checksum.
class CuTools < Formula
  desc "Show where a Solana program's compute units go, and fail CI when they grow"
  url "@URL@"
  sha256 "@SHA256@"
  license "MIT"

  depends_on "pkgconf" => :build
  depends_on "libmd"
  depends_on "libsodium"
  depends_on "libyaml"
  depends_on "xxhash"

  uses_from_macos "curl"
  uses_from_macos "zlib"

  def install
    system "make", "install", "PREFIX=#{prefix}"
  end

  test do
    program = "Swap111111111111111111111111111111111111111"
    (testpath/"a.log").write <<~LOG
      Program #{program} invoke [1]
      Program #{program} consumed 1234 of 200000 compute units
      Program #{program} success
    LOG
    assert_match "1,234", shell_output("#{bin}/cu-ci run a.log --budget 1000", 1)
  end
end
