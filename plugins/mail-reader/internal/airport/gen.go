//go:build ignore

// Gen writes airports.tsv from airports.csv of the airportsdata package, whose path is its argument.
package main

import (
	"encoding/csv"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

// major lists airports that a bare name such as Manchester or Valencia usually
// means. The source has no figures of traffic.
const major = `ABQ ABZ ACE ADL AGP AKL ALC AMS ANC ARN ATH ATL AUH AUS BCN BDL BEG BER BFS BGO BGY BHX BIO BKK BLL BLQ BLR BNA BNE
	BOD BOG BOI BOM BOS BRE BRI BRS BRU BSL BTS BUD BUF BWI CAI CAN CDG CGK CGN CHC CHS CLE CLT CMH CMN CPH CPT CTA CUN CVG DAL
	DBV DCA DEL DEN DFW DOH DPS DRS DTW DUB DUS DXB EDI EIN EWR EZE FAO FCO FLL FLR FRA FUE GDL GDN GIG GLA GOT GRU GRX GVA HAJ
	HAM HAV HEL HER HKG HND HNL HOU IAD IAH IBZ ICN IND INN INV IST JAX JFK JNB KEF KIX KRK KUL LAS LAX LBA LCY LEJ LGA LGW LHR
	LIL LIM LIN LIS LJU LPA LPL LTN LUX LYS MAD MAN MCI MCO MDW MEL MEM MEX MIA MKE MLA MNL MPL MRS MSP MSY MUC MXP NAP NBO NCE
	NCL NRT NTE NUE OAK OKC OMA OPO ORD ORK ORY OSL OTP PDX PEK PER PHL PHX PIT PMI PMO PRG PSA PTY PVD PVG RAK RDU RIC RIX RNO
	RTM SAN SAT SCL SCQ SEA SFO SIN SJC SJU SKG SLC SMF SNA SOF SOU SPU STL STN STR SVQ SXB SYD SZG TFS TLL TLS TLV TPA TPE TRN
	TUS VCE VIE VLC VNO VRN WAW WLG YEG YHZ YOW YUL YVR YWG YYC YYZ ZAG ZAZ ZRH`

// states gives the abbreviations that follow a city's name in the United States.
const states = `Alabama=AL,Alaska=AK,Arizona=AZ,Arkansas=AR,California=CA,Colorado=CO,Connecticut=CT,Delaware=DE,Florida=FL,` +
	`Georgia=GA,Hawaii=HI,Idaho=ID,Illinois=IL,Indiana=IN,Iowa=IA,Kansas=KS,Kentucky=KY,Louisiana=LA,Maine=ME,Maryland=MD,` +
	`Massachusetts=MA,Michigan=MI,Minnesota=MN,Mississippi=MS,Missouri=MO,Montana=MT,Nebraska=NE,Nevada=NV,New Hampshire=NH,` +
	`New Jersey=NJ,New Mexico=NM,New York=NY,North Carolina=NC,North Dakota=ND,Ohio=OH,Oklahoma=OK,Oregon=OR,Pennsylvania=PA,` +
	`Rhode Island=RI,South Carolina=SC,South Dakota=SD,Tennessee=TN,Texas=TX,Utah=UT,Vermont=VT,Virginia=VA,Washington=WA,` +
	`West Virginia=WV,Wisconsin=WI,Wyoming=WY,`

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run gen.go airports.csv")
	}
	source, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	records, err := csv.NewReader(source).ReadAll()
	if err != nil {
		log.Fatal(err)
	}
	var rows []string
	for _, record := range records[1:] {
		field := func(name string) string { return record[slices.Index(records[0], name)] }
		code, name, city, zone := field("iata"), field("name"), field("city"), field("tz")
		if code == "" {
			continue
		}
		rank := 0
		switch {
		case slices.Contains(strings.Fields(major), code):
			rank = 4
		case city != "" && strings.HasSuffix(zone, "/"+strings.ReplaceAll(city, " ", "_")):
			rank = 3
		case strings.Contains(name, "International"):
			rank = 1
		}
		region := field("country")
		if _, rest, found := strings.Cut(","+states, ","+field("subd")+"="); found && region == "US" {
			region += " " + rest[:2]
		}
		name = strings.NewReplacer(" Airport", "", " International", "", " Regional", "", " Municipal", "").Replace(name)
		if name == city {
			name = ""
		}
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%s\t%s\t%d\n", code, city, name, region, zone, rank))
	}
	slices.Sort(rows)
	if err := os.WriteFile("airports.tsv", []byte(strings.Join(rows, "")), 0o644); err != nil {
		log.Fatal(err)
	}
}
