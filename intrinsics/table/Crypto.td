// Steps of AES (FIPS 197), SHA-3 and SM4 (GB/T 32907), on each 128 bits.

// Looks up each byte among 256, which `words` holds from the lowest byte up.
def among_sixteen : Macro<(of $x, $low, $high), (permute
    (reinterpret (select (even_lane nxv2i64), (ucast $low, i64), $high), i8), (and $x, 15))>;
class Substitution<list<int> words> : Macro<(of $x),
    !foldl((among_sixteen $x, words[0], words[1]), !range(1, 16), rest, n,
        (select (eq (lshr $x, 4), n),
                (among_sixteen $x, words[!mul(n, 2)], words[!add(!mul(n, 2), 1)]), rest))>;
def aes_box : Substitution<[
    0xc56f6bf27b777c63, 0x76abd7fe2b670130, 0xf04759fa7dc982ca, 0xc072a49cafa2d4ad,
    0xccf73f362693fdb7, 0x1531d871f1e5a534, 0x9a059618c323c704, 0x75b227ebe2801207,
    0xa05a6e1b1a2c8309, 0x842fe329b3d63b52, 0x5bb1fc20ed00d153, 0xcf584c4a39becb6a,
    0x85334d43fbaaefd0, 0xa89f3c507f02f945, 0xf5389d928f40a351, 0xd2f3ff1021dab6bc,
    0x1744975fec130ccd, 0x73195d643d7ea7c4, 0x88902a22dc4f8160, 0xdb0b5ede14b8ee46,
    0x5c2406490a3a32e0, 0x79e4959162acd3c2, 0xa94ed58d6d37c8e7, 0x08ae7a65eaf4566c,
    0xc6b4a61c2e2578ba, 0x8a8bbd4b1f74dde8, 0x0ef6034866b53e70, 0x9e1dc186b9573561,
    0x948ed9691198f8e1, 0xdf2855cee9871e9b, 0x6842e6bf0d89a18c, 0x16bb54b00f2d9941]>;
def aes_inverse_box : Substitution<[
    0x38a53630d56a0952, 0xfbd7f3819ea340bf, 0x87ff2f9b8239e37c, 0xcbe9dec444438e34,
    0x3d23c2a632947b54, 0x4ec3fa420b954cee, 0xb224d92866a12e08, 0x25d18b6d49a25b76,
    0x1698688664f6f872, 0x92b6655dcc5ca4d4, 0xdab9edfd5048706c, 0x849d8da75746155e,
    0x0ad3bc8c00abd890, 0x0645b3b80558e4f7, 0x020f3fca8f1e2cd0, 0x6b8a130103bdafc1,
    0xeadc674f4111913a, 0x73e6b4f0cecff297, 0x8535ade72274ac96, 0x6edf751ce837f9e2,
    0x89c5291d711af147, 0x1bbe18aa0e62b76f, 0x2079d2c64b3e56fc, 0xf45acd78fec0db9a,
    0x31c7078833a8dd1f, 0x5fec8027591012b1, 0x0d4ab519a97f5160, 0xef9cc9939f7ae52d,
    0xb0f52aae4d3be0a0, 0x619953833cbbebc8, 0x26d677ba7e042b17, 0x7d0c2155631469e1]>;
def sm4_box : Substitution<[
    0xb73de1ccfee990d6, 0x052cfb28c214b616, 0xc304be2a769a672b, 0x99068649261344aa,
    0x7a98ef91f450429c, 0x62accfed430b5433, 0x95e808c9a91cb3e4, 0xa63f8f75fa94df80,
    0xba1773f3fca70747, 0xa84f85e6193c5983, 0x8bda6471b2816b68, 0x359d56704b0febf8,
    0xa2d158635e0e241e, 0x877821013b7c2225, 0x5227d39f574600d4, 0x9ec8c4a0e702364c,
    0xb538c740d28abfea, 0xa11561f9cef2f7a3, 0x551a349ba45daee0, 0xe3b18cf5303293ad,
    0x60ca66822ee2f61d, 0x6f4e530dab2329c0, 0x2f8efdde4537dbd5, 0x515b6c6d726aff03,
    0x7fbcddbb92af1b8d, 0xd85a101f415cd911, 0xbd7bcda58831c10a, 0xb0b4e5b812d0742d,
    0x7e77960c4a976989, 0x84c66ec509f1b965, 0x204ddc3aec7df018, 0x4839cbd73e5fee79]>;

// Lane $from of each group of $count lanes of $v.
def within_groups : Macro<(of $v, $count, $from),
    (permute $v, (or (and (lane_number $v), (neg $count)), (and $from, (sub $count, 1))))>;
def rows_shifted : Macro<(of $v, $stride), (within_groups $v, 16, (mul (lane_number $v), $stride))>;
def next_of_four : Macro<(of $v, $k), (within_groups $v, 4, (add (lane_number $v), $k))>;
def field_doubled : Macro<(of $x), (xor (shl $x, 1), (and (ashr $x, 7), 0x1b))>;
def rotated_left : Macro<(of $x, $n), (or (shl $x, $n), (lshr $x, (sub width, $n)))>;

def sm4_input : Macro<(of $v, $keys, $k), (reinterpret (sm4_box (reinterpret
    (xor (xor (indexed $v, 1), (indexed $v, 2)), (xor (indexed $v, 3), (indexed $keys, $k))), i8)), i32)>;
def sm4_shifted_in : Macro<(of $v, $word),
    (xor (next_of_four $v, 1), (select (eq (and (lane_number $v), 3), 3), $word, 0))>;
class SM4Round<Operator mix> : Macro<(of $v, $keys, $k), (sm4_shifted_in $v, (mix (sm4_input $v, $keys, $k)))>;
class SM4<string name, list<int> turns> : Plain<name, [nxv4i32], "TTT",
    !foldl((just $a), !range(4), v, k, (SM4Round<Macro<(of $x),
        !foldl((just $x), turns, sum, n, (xor sum, (rotated_left $x, n)))>> v, $b, k))>;

let Streams = false in {
  let Needs = "AES", Types = [nxv16i8] in {
    def AESE : Plain<"aese", [], "TTT", (aes_box (rows_shifted (xor $a, $b), 5))>;
    def AESD : Plain<"aesd", [], "TTT", (aes_inverse_box (rows_shifted (xor $a, $b), 13))>;
    def AESMC : Plain<"aesmc", [], "TT",
        (xor (xor (field_doubled (xor $a, (next_of_four $a, 1))), (next_of_four $a, 1)),
             (xor (next_of_four $a, 2), (next_of_four $a, 3)))>;
    def AESIMC : Plain<"aesimc", [], "TT",
        (AESMC (xor $a, (field_doubled (field_doubled (xor $a, (next_of_four $a, 2))))))>;
  }
  let Needs = "SHA3" in def Rax1 : Plain<"rax1", [nxv2i64], "TTT", (xor $a, (rotated_left $b, 1))>;
  let Needs = "SM4" in {
    def SM4E : SM4<"sm4e", [2, 10, 18, 24]>;
    def SM4EKey : SM4<"sm4ekey", [13, 23]>;
  }
}
